// The cube modulo x^N + x^K + 2, for N = 1 mod 3 and 2K <= N.
//
// Cubing spreads the trits three places apart. Of the spread polynomial, low + middle * x^N +
// high * x^2N, each third holds every third trit, and x^N = 1 - x^K folds them together.
module polynomial_cube #(
    parameter integer N = 97,
    parameter integer K = 16
) (
    input  wire [2*N-1:0] a,
    output wire [2*N-1:0] cube
);
    `include "trits.vh"
    `include "trinomial.vh"

    function automatic [2*N-1:0] third(input [2*N-1:0] u, input integer which);
        integer i;
        begin
            third = 0;
            for (i = 2 * which % 3; i < N; i = i + 3) begin
                third[i]   = u[(which*N+i)/3];
                third[N+i] = u[N+(which*N+i)/3];
            end
        end
    endfunction

    function automatic [2*N-1:0] times_x_to_the_n(input [2*N-1:0] u);
        times_x_to_the_n = add(u, negate(times_x(u, K)));
    endfunction

    wire [2*N-1:0] upper = add(third(a, 1), times_x_to_the_n(third(a, 2)));
    assign cube = add(third(a, 0), times_x_to_the_n(upper));
endmodule
