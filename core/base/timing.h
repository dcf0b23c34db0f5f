#pragma once

#include <chrono>

namespace lamella {

template <class Work>
double secondsFor(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double millisecondsFor(const Work& work) {
    return 1000 * secondsFor(work);
}

} // namespace lamella
