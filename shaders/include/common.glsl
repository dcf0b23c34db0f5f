// Memory is reached by address, so there are no descriptors, no limit on a binding's size, and a page table is
// a list of addresses. An address of 0 means "not wanted".
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#include "shader_constants.h"

#define Address uint64_t
const Address NOWHERE = 0ul;

layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint THREADS = 64;
// No device is accepted whose subgroups are narrower than 4.
const uint MOST_SUBGROUPS = (THREADS + 3) / 4;

struct Row {
    uint token;
    uint position;
    // Where this row's own K and V go. In a replay it is no page of the cache.
    Address ownPage;
    Address pageTable;
};

layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Rows { Row at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Addresses { Address at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Packed { u64vec2 at[]; };

#define MASKED uintBitsToFloat(0xff800000u)

uint ceilDiv(uint value, uint divisor) {
    return (value + divisor - 1) / divisor;
}

// One 16-byte load on a GPU. A driver that loads each element apart has half as many to do as with a uvec4.
uvec4 loadWords(Address row, uint index) {
    const u64vec2 both = Packed(row).at[index];
    return uvec4(unpackUint2x32(both.x), unpackUint2x32(both.y));
}

void storeWords(Address row, uint index, uvec4 words) {
    Packed(row).at[index] = u64vec2(packUint2x32(words.xy), packUint2x32(words.zw));
}

// One row of a float32 tensor.
Address rowOf(Address tensor, uint columns, uint row) {
    return tensor + Address(row) * (ceilDiv(columns, CHUNK) * CHUNK * 4);
}

float loadValue(Address tensor, uint columns, uint row, uint column) {
    return Floats(rowOf(tensor, columns, row)).at[column];
}

void storeIfWanted(Address tensor, uint columns, uint row, uint column, float value) {
    if (tensor != NOWHERE) {
        Floats(rowOf(tensor, columns, row)).at[column] = value;
    }
}

float swiGlu(float gate, float up) {
    // Written so that no exponent is positive, and nothing overflows.
    const float small = exp(-abs(gate));
    return gate * (gate < 0 ? small : 1) / (1 + small) * up;
}
