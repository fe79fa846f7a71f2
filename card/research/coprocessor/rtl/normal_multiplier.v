// One step of a product in a normal basis: DIGIT more coefficients, highest first, enter `partial`
// from below. Coefficient k is coefficient 0 of the operands rotated by k.
module normal_multiplier #(
    parameter integer N = 89,
    parameter integer DIGIT = 2
) (
    input  wire           clock,
    input  wire           first,    // the step that takes a and b; the others follow cycle by cycle
    input  wire [2*N-1:0] a,
    input  wire [2*N-1:0] b,
    input  wire [2*N-1:0] partial,
    output wire [2*N-1:0] next
);
    `include "trits.vh"

    localparam integer TOP = (N - 1) / DIGIT * DIGIT;  // the lowest coefficient of the first step

    reg  [2*N-1:0] a_later, b_later;
    wire [2*N-1:0] a_now = first ? rotate(a, TOP) : a_later;
    wire [2*N-1:0] b_now = first ? rotate(b, TOP) : b_later;

    always @(posedge clock) begin
        a_later <= rotate(a_now, N - DIGIT);
        b_later <= rotate(b_now, N - DIGIT);
    end

    wire [DIGIT-1:0] ones, twos;

    genvar k;
    generate
        for (k = 0; k < DIGIT; k = k + 1) begin : digit
            normal_coefficient #(.N(N)) circuit (
                .a(rotate(a_now, k)),
                .b(rotate(b_now, k)),
                .coefficient({twos[k], ones[k]})
            );
        end
    endgenerate

    assign next = shift_up(partial, DIGIT) | {{N - DIGIT{1'b0}}, twos, {N - DIGIT{1'b0}}, ones};
endmodule
