// Arithmetic modulo x^N + x^K + 2, for a module that has set N and K and included trits.vh.

// u * x^places, for places up to N - K. What leaves at the top returns by x^N = 1 - x^K.
function automatic [2*N-1:0] times_x(input [2*N-1:0] u, input integer places);
    times_x = add(rotate(u, N - places), negate(shift_up(shift_down(u, N - places), K)));
endfunction
