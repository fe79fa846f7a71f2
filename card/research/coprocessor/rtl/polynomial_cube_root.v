// Barreto's cube root modulo x^N + x^K + 2, for N = 3U + 1 and K = 3V + 1. Nothing needs reducing.
//
// With a = t0^3 + x * t1^3 + x^2 * t2^3, the root is t0 + x^(1/3) * t1 + x^(2/3) * t2, where
// x^(1/3) = x^(2U+1) - x^(U+V+1) + x^(2V+1) and x^(2/3) = x^(U+1) + x^(V+1).
module polynomial_cube_root #(
    parameter integer N = 97,
    parameter integer K = 16
) (
    input  wire [2*N-1:0] a,
    output reg  [2*N-1:0] root
);
    `include "trits.vh"

    localparam integer U = N / 3, V = K / 3;

    function automatic [2*N-1:0] every_third(input [2*N-1:0] u, input integer first);
        integer i;
        begin
            every_third = 0;
            for (i = 0; 3 * i + first < N; i = i + 1) begin
                every_third[i]   = u[3*i+first];
                every_third[N+i] = u[N+3*i+first];
            end
        end
    endfunction

    wire [2*N-1:0] t0 = every_third(a, 0), t1 = every_third(a, 1), t2 = every_third(a, 2);

    always @* begin
        root = t0 | shift_up(t2, U + 1) | shift_up(t1, 2 * U + 1);  // these do not overlap
        root = add(root, shift_up(t2, V + 1));
        root = add(root, shift_up(t1, 2 * V + 1));
        root = add(root, negate(shift_up(t1, U + V + 1)));
    end
endmodule
