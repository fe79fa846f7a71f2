// 32 field elements in block RAM. The two outputs hold until the next read.
module register_file #(
    parameter integer N = 97
) (
    input  wire           clock,
    input  wire           read,
    input  wire [    4:0] a_index,
    input  wire [    4:0] b_index,
    output reg  [2*N-1:0] a,
    output reg  [2*N-1:0] b,
    input  wire           write,
    input  wire [    4:0] write_index,
    input  wire [2*N-1:0] write_value
);
    // No cycle both reads and writes.
    (* ram_style = "block", no_rw_check *) reg [2*N-1:0] registers[0:31];

    always @(posedge clock) begin
        if (write) registers[write_index] <= write_value;
        if (read) begin
            a <= registers[a_index];
            b <= registers[b_index];
        end
    end
endmodule
