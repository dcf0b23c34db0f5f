#pragma once

#include <concepts>
#include <type_traits>

namespace lamella {

template <std::unsigned_integral T>
constexpr T ceilDiv(T value, std::type_identity_t<T> divisor) {
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <std::unsigned_integral T>
constexpr T roundUp(T value, std::type_identity_t<T> multiple) {
    return ceilDiv(value, multiple) * multiple;
}

} // namespace lamella
