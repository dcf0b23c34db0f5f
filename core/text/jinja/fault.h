#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace lamella::jinja {

/// A template that cannot be parsed or rendered. `what()` is a clause, with no full stop.
class Fault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    /// Counts from 1; 0 until a statement claims the fault.
    int line = 0;
};

/// The template's own call of `raise_exception`.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <typename... Arguments>
[[noreturn]] void failAt(int line, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    Fault fault(fmt::format(message, std::forward<Arguments>(arguments)...));
    fault.line = line;
    throw Fault(fault);
}

template <typename... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    failAt(0, message, std::forward<Arguments>(arguments)...);
}

// Templates come with downloaded models, so none may hang the program or exhaust its memory or stack.
inline constexpr std::size_t mostSourceBytes = 1U << 20U;
inline constexpr std::size_t mostValueBytes = 64U << 20U;
inline constexpr std::size_t mostItems = 1'000'000;
inline constexpr std::size_t mostSteps = 10'000'000;
inline constexpr std::size_t mostArguments = 64;
inline constexpr int widestIndent = 1024;
inline constexpr int mostDepth = 256;

/// Counts one level of recursion while it lives.
class DepthGuard {
public:
    explicit DepthGuard(int& depth) : depth_(depth) {
        requireDepth(depth_ + 1);
        ++depth_;
    }
    ~DepthGuard() { --depth_; }
    DepthGuard(const DepthGuard&) = delete;
    DepthGuard& operator=(const DepthGuard&) = delete;

    static void requireDepth(int depth) {
        if (depth > mostDepth) {
            fail("it nests more than {} levels deep", mostDepth);
        }
    }

private:
    int& depth_;
};

inline void requireBytes(std::size_t bytes) {
    if (bytes > mostValueBytes) {
        fail("it builds more than {} MiB of text", mostValueBytes >> 20U);
    }
}

inline void requireItems(std::size_t items) {
    if (items > mostItems) {
        fail("it builds a list of more than {} items", mostItems);
    }
}

} // namespace lamella::jinja
