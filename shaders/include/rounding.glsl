// Rounding a block of a product's inputs to whole multiples of one step.

// As bits, so that a NaN is the largest and reaches the step. It starts where the step still has an inverse.
const uint LEAST_MAGNITUDE = 0x0f000000u;

uint largerMagnitude(uint largest, Chunk chunk) {
    const uvec4 four = max(floatBitsToUint(chunk.low) & 0x7fffffffu, floatBitsToUint(chunk.high) & 0x7fffffffu);
    return max(largest, max(max(four.x, four.y), max(four.z, four.w)));
}

// A GPU's division may be two places out. One Newton step makes every device round the same way.
float inverseOf(float step) {
    const float rough = 1 / step;
    return fma(fma(-step, rough, 1), rough, rough);
}

ivec4 roundedLevels(vec4 values, float inverse) {
    return ivec4(roundEven(values * inverse));
}

uint lowBytesOf(ivec4 levels) {
    const uvec4 bytes = (uvec4(levels) & 0xffu) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

int sumOf(ivec4 levels) {
    return levels.x + levels.y + levels.z + levels.w;
}
