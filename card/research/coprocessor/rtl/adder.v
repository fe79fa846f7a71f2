// The sum or difference of two field elements, in any basis.
module adder #(
    parameter integer N = 97
) (
    input  wire           subtract,
    input  wire [2*N-1:0] a,
    input  wire [2*N-1:0] b,
    output wire [2*N-1:0] sum
);
    `include "trits.vh"

    assign sum = add(a, subtract ? negate(b) : b);
endmodule
