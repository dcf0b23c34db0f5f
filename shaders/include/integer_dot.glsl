#extension GL_EXT_spirv_intrinsics : require

// OpSDot of four packed bytes. It is spelled in SPIR-V, because GLSL's own takes glslang 15.2.
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
int signedDot(uint a, uint b, spirv_literal int packing);

// Of sixteen signed bytes.
int dotBytes(uvec4 a, uvec4 b) {
    return signedDot(a.x, b.x, 0) + signedDot(a.y, b.y, 0) + signedDot(a.z, b.z, 0) + signedDot(a.w, b.w, 0);
}
