#include "program/program.h"

#include <cmath>

namespace lamella {

void Rotary::turnsAt(std::uint32_t position, float* turns) const {
    for (const float frequency : frequencies) {
        const float angle = static_cast<float>(position) * frequency;
        *turns++ = std::cos(angle) * magnitude;
        *turns++ = std::sin(angle) * magnitude;
    }
}

} // namespace lamella
