#version 460
#extension GL_GOOGLE_include_directive : require
// Only reads, so that its time measures the memory's bandwidth.
#include "common.glsl"

layout(constant_id = 1) const uint LOADS = 8;

layout(push_constant) uniform Arguments {
    Address memory;
    // A word that the memory does not hold. No compiler knows that, so the loads stay.
    uint absent;
};

void main() {
    const Address own = memory + Address(gl_WorkGroupID.x) * (LOADS * THREADS * WIDE_LOAD);
    uvec4 seen = uvec4(0);
    [[unroll]] for (uint load = 0; load < LOADS; ++load) {
        seen |= loadWords(own, load * THREADS + gl_LocalInvocationID.x);
    }
    if ((seen.x | seen.y | seen.z | seen.w) == absent) {
        Words(memory).at[0] = absent;
    }
}
