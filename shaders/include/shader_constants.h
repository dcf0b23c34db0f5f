// Read by both GLSL and C++.
#ifndef LAMELLA_SHADER_CONSTANTS_H
#define LAMELLA_SHADER_CONSTANTS_H

// A type is one of these four, or a quantised format's description in the fields below.
#define TYPE_F32 0
#define TYPE_F16 1
#define TYPE_BF16 2
// A product's input as signed bytes, then for each span a float32 scale and the sums of its two halves.
#define TYPE_BYTES 3

// Each field is a first bit and a width.
#define FIELD_LOW_BITS 2, 4
#define FIELD_HIGH_BITS 6, 2
#define FIELD_GROUP_VALUES 8, 6
#define FIELD_GROUP_BITS 14, 4
#define FIELD_HAS_OFFSET 18, 1
#define FIELD_HAS_TABLE 19, 1
#define FIELD_ZERO_CODE 20, 8

// What a product's kernel does with its sums, and what the elementwise kernel does with its inputs.
#define FINISH_NONE 0
#define FINISH_ADD 1
#define FINISH_SWIGLU 2
#define FINISH_ROTATE_AND_STORE 3
#define FINISH_EDIT 4

// Values are loaded this many at a time, and every row is padded to a multiple of it.
#define CHUNK 8
// Quantised weights can also be loaded this many at a time, which takes 16-byte loads.
#define SPAN 32
// The bytes of such a load. A weight's rows start at multiples of it.
#define WIDE_LOAD 16

#endif
