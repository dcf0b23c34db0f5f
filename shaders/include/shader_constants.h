// Read by both GLSL and C++.
#ifndef LAMELLA_SHADER_CONSTANTS_H
#define LAMELLA_SHADER_CONSTANTS_H

#define TYPE_F32 0
#define TYPE_F16 1
#define TYPE_BF16 2

// What a product's kernel does with its sums, and what the elementwise kernel does with its inputs.
#define FINISH_NONE 0
#define FINISH_ADD 1
#define FINISH_SWIGLU 2
#define FINISH_ROTATE_AND_STORE 3
#define FINISH_EDIT 4

// Values are loaded this many at a time, and every row is padded to a multiple of it.
#define CHUNK 8

#endif
