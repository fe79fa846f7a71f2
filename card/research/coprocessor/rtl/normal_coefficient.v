// Coefficient 0 of a product in a type-two normal basis: the sum of a[i] * M[i][j] * b[j].
//
// Basis element i is g(3^i), where g(e) = z^e + z^-e for a root of unity z of prime order 2N + 1.
// As g(e) g(f) = g(e + f) + g(e - f), and g(0) is the sum of the basis, row i of M has a 1 in
// column i and in the columns j with 3^j = +-(3^i + 1) or +-(3^i - 1). So M is wiring.
module normal_coefficient #(
    parameter integer N = 89
) (
    input  wire [2*N-1:0] a,
    input  wire [2*N-1:0] b,
    output wire [    1:0] coefficient
);
    `include "trits.vh"

    localparam integer ORDER = 2 * N + 1;

    // The j with 3^j = +-(3^row + offset), or N if that is 0.
    function automatic integer column(input integer row, input integer offset);
        integer j, power, wanted;
        begin
            power = 1;
            for (j = 0; j < row; j = j + 1) power = 3 * power % ORDER;
            wanted = power + offset;
            power  = 1;
            column = N;
            for (j = 0; j < N; j = j + 1) begin
                if (power == wanted || power == ORDER - wanted) column = j;
                power = 3 * power % ORDER;
            end
        end
    endfunction

    wire [N:0] ones = {1'b0, b[N-1:0]}, twos = {1'b0, b[2*N-1:N]};
    wire [2*N-1:0] above, below;

    genvar i;
    generate
        for (i = 0; i < N; i = i + 1) begin : matrix
            localparam integer ABOVE = column(i, 1), BELOW = column(i, -1);
            assign {above[N+i], above[i]} = {twos[ABOVE], ones[ABOVE]};
            assign {below[N+i], below[i]} = {twos[BELOW], ones[BELOW]};
        end
    endgenerate

    // A tree of adders leaves the sum in trit 0.
    reg [2*N-1:0] terms;
    integer span;
    always @* begin
        terms = times(a, add(b, add(above, below)));
        for (span = 1; span < N; span = 2 * span) terms = add(terms, shift_down(terms, span));
    end

    assign coefficient = {terms[N], terms[0]};
endmodule
