#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_spirv_intrinsics : require

// RoundingModeRTE for 16 bits. Without it, a driver may truncate.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4467], 4462, 16);

uint toHalves(vec2 values) {
    return packFloat2x16(f16vec2(values));
}

uvec4 toHalves(Chunk chunk) {
    return uvec4(toHalves(chunk.low.xy), toHalves(chunk.low.zw), toHalves(chunk.high.xy), toHalves(chunk.high.zw));
}
