// One step of a digit-serial product modulo x^N + x^K + 2, highest digit first:
// next = partial * x^DIGIT + a * (digit number `step` of b).
module polynomial_multiplier #(
    parameter integer N = 97,
    parameter integer K = 16,
    parameter integer DIGIT = 4
) (
    input  wire [    6:0] step,     // counts down to 0
    input  wire [2*N-1:0] a,
    input  wire [2*N-1:0] b,
    input  wire [2*N-1:0] partial,
    output reg  [2*N-1:0] next
);
    `include "trits.vh"
    `include "trinomial.vh"

    localparam integer STEPS = (N + DIGIT - 1) / DIGIT;

    // Trit `place` of the current digit, in all N positions.
    function automatic [2*N-1:0] digit_trit(input [2*N-1:0] u, input [6:0] at, input integer place);
        reg [127:0] ones, twos;
        integer s;
        begin
            ones = 0;
            twos = 0;
            for (s = 0; s < STEPS; s = s + 1) begin
                if (s * DIGIT + place < N) begin
                    ones[s] = u[s*DIGIT+place];
                    twos[s] = u[N+s*DIGIT+place];
                end
            end
            digit_trit = {{N{twos[at]}}, {N{ones[at]}}};
        end
    endfunction

    integer i;
    always @* begin
        next = times_x(partial, DIGIT);
        for (i = 0; i < DIGIT; i = i + 1) begin
            next = add(next, times(times_x(a, i), digit_trit(b, step, i)));
        end
    end
endmodule
