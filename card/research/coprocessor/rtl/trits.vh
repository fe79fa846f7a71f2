// Arithmetic on vectors of N trits, for a module that has set N.
//
// A vector is two bit planes, {twos, ones}: trit i is 1 if bit i is set and 2 if bit N + i is.

function automatic [2*N-1:0] negate(input [2*N-1:0] u);
    negate = {u[N-1:0], u[2*N-1:N]};
endfunction

// The cell of Harrison, Page and Smart: seven gates a trit.
function automatic [2*N-1:0] add(input [2*N-1:0] u, input [2*N-1:0] v);
    reg [N-1:0] t;
    begin
        t   = (u[N-1:0] | v[2*N-1:N]) ^ (u[2*N-1:N] | v[N-1:0]);
        add = {(u[N-1:0] | v[N-1:0]) ^ t, (u[2*N-1:N] | v[2*N-1:N]) ^ t};
    end
endfunction

// Trit by trit: u where v is 1, and -u where v is 2.
function automatic [2*N-1:0] times(input [2*N-1:0] u, input [2*N-1:0] v);
    times = (u & {2{v[N-1:0]}}) | (negate(u) & {2{v[2*N-1:N]}});
endfunction

function automatic [2*N-1:0] shift_up(input [2*N-1:0] u, input integer places);
    shift_up = {u[2*N-1:N] << places, u[N-1:0] << places};
endfunction

function automatic [2*N-1:0] shift_down(input [2*N-1:0] u, input integer places);
    shift_down = {u[2*N-1:N] >> places, u[N-1:0] >> places};
endfunction

// Trit i of the result is trit (i + places) mod N of u, for places from 0 to N.
function automatic [2*N-1:0] rotate(input [2*N-1:0] u, input integer places);
    rotate = shift_down(u, places) | shift_up(u, N - places);
endfunction
