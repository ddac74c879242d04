// All that the host offers. This file's name is the module that they are imported from.
export declare function input_len(): i32;
export declare function read_input(pointer: usize, capacity: i32): i32;
export declare function set_result(pointer: usize, length: i32): i32;
export declare function log(level: i32, pointer: usize, length: i32): void;
