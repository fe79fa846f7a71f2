// Arithmetic in GF(3^97) (polynomial basis) or GF(3^89) (normal basis), one operation at a time.
//
// An instruction takes one cycle to decode and read its operands, n to execute and one to write
// back: n = ceil(N / DIGIT) for a product and 1 for the rest, whatever the operands. The bus waits
// meanwhile. Every result passes through one register, which the bus can read and write:
//
//   words 0, 2, 4, 6   its plane of ones, lowest trits first
//   words 1, 3, 5, 7   its plane of twos
//   word 8             takes an instruction; its bytes, from the top: operation, target, a, b
module coprocessor #(
    parameter integer NORMAL_BASIS = 0,
    parameter integer DIGIT = NORMAL_BASIS != 0 ? 2 : 4
) (
    input  wire        clock,
    input  wire        reset,
    input  wire        request,     // held, with the next three, until a clock edge finds `ready`
    input  wire        write,
    input  wire [ 3:0] address,
    input  wire [31:0] write_data,
    output wire [31:0] read_data,
    output wire        ready,
    output wire        busy         // an instruction is being decoded, executed or written back
);
    localparam integer N = NORMAL_BASIS != 0 ? 89 : 97;
    localparam integer FIRST_STEP = (N - 1) / DIGIT;

    localparam [2:0] CLEAR = 0, LOAD = 1, COPY = 2, ADD = 3, SUBTRACT = 4, MULTIPLY = 5, CUBE = 6,
        CUBE_ROOT = 7;
    localparam [1:0] IDLE = 0, EXECUTE = 1, WRITE_BACK = 2;

    // Control

    reg [1:0] state;
    reg [2:0] operation;
    reg [4:0] target;
    reg [6:0] step;

    wire writing = ready && request && write;
    wire decoding = writing && address == 8;
    wire starts_product = decoding && write_data[26:24] == MULTIPLY;

    assign ready = state == IDLE;
    assign busy  = decoding || !ready;

    always @(posedge clock) begin
        if (reset) begin
            state <= IDLE;
        end else if (decoding) begin
            state <= EXECUTE;
            operation <= write_data[26:24];
            target <= write_data[20:16];
            step <= starts_product ? FIRST_STEP[6:0] : 0;
        end else if (state == EXECUTE) begin
            if (step == 0) state <= WRITE_BACK;
            else step <= step - 1;
        end else begin
            state <= IDLE;
        end
    end

    // Data path

    reg [2*N-1:0] result;
    wire [2*N-1:0] a, b, sum, product, cube, root;

    register_file #(.N(N)) file (
        .clock(clock),
        .read(decoding),
        .a_index(write_data[12:8]),
        .b_index(write_data[4:0]),
        .a(a),
        .b(b),
        .write(state == WRITE_BACK),
        .write_index(target),
        .write_value(result)
    );

    adder #(.N(N)) add (.subtract(operation == SUBTRACT), .a(a), .b(b), .sum(sum));

    generate
        if (NORMAL_BASIS != 0) begin : normal
            normal_multiplier #(.N(N), .DIGIT(DIGIT)) multiply (
                .clock(clock),
                .first(step == FIRST_STEP[6:0] || operation != MULTIPLY),  // keeps no old operand
                .a(a),
                .b(b),
                .partial(result),
                .next(product)
            );
            assign cube = {a[2*N-2:N], a[2*N-1], a[N-2:0], a[N-1]};
            assign root = {a[N], a[2*N-1:N+1], a[0], a[N-1:1]};
        end else begin : polynomial
            localparam integer K = 16;  // modulo x^97 + x^16 + 2

            polynomial_multiplier #(.N(N), .K(K), .DIGIT(DIGIT)) multiply (
                .step(step),
                .a(a),
                .b(b),
                .partial(result),
                .next(product)
            );
            polynomial_cube #(.N(N), .K(K)) raise (.a(a), .cube(cube));
            polynomial_cube_root #(.N(N), .K(K)) lower (.a(a), .root(root));
        end
    endgenerate

    wire [127:0] plane = {{128 - N{1'b0}}, address[0] ? result[2*N-1:N] : result[N-1:0]};
    assign read_data = plane[32*address[2:1]+:32];

    // The bits of the result that the addressed word covers, and the bus's word in every place.
    wire [N-1:0] in_word = {{N - 32{1'b0}}, 32'hffffffff} << 32 * address[2:1];
    wire [2*N-1:0] addressed = address[0] ? {in_word, {N{1'b0}}} : {{N{1'b0}}, in_word};
    wire [N-1:0] repeated = {write_data[N%32-1:0], {N / 32{write_data}}};

    always @(posedge clock) begin
        if (starts_product) begin
            result <= 0;
        end else if (writing && !address[3]) begin
            result <= result & ~addressed | {2{repeated}} & addressed;
        end else if (state == EXECUTE) begin
            case (operation)
                CLEAR: result <= 0;
                LOAD: result <= result;
                COPY: result <= a;
                ADD, SUBTRACT: result <= sum;
                MULTIPLY: result <= product;
                CUBE: result <= cube;
                CUBE_ROOT: result <= root;
            endcase
        end
    end
endmodule
