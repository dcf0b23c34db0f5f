#pragma once

#include "fuzz/targets/target.h"

#include <nlohmann/json_fwd.hpp>

#include <random>

namespace lamella::fuzz {

/// Changes one part of an input: a value or a key if the part is JSON, and otherwise its bytes and words.
class Mutator {
public:
    explicit Mutator(const Target& target);

    /// A seed gives the same result on every platform.
    std::string mutate(std::string_view input, std::uint32_t seed);

private:
    std::size_t below(std::size_t count) { return random_() % count; }
    template <class Items>
    const auto& oneOf(const Items& items) {
        return items[below(std::size(items))];
    }

    void changeBytes(std::string& bytes, std::string_view donor);
    void changeJson(nlohmann::json& document, std::string_view donor);
    nlohmann::json plainValue(const nlohmann::json& old, std::string_view donor);

    const Target& target_;
    std::vector<std::string> words_;
    std::minstd_rand random_;
};

} // namespace lamella::fuzz
