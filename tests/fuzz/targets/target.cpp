#include "fuzz/targets/target.h"

#include "base/platform.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

namespace lamella::fuzz {

Parts Parts::of(std::string_view input) {
    Parts parts;
    for (auto end = input.find(partBreak); end != std::string_view::npos; end = input.find(partBreak)) {
        parts.emplace_back(input.substr(0, end));
        input.remove_prefix(end + partBreak.size());
    }
    parts.emplace_back(input);
    return parts;
}

std::string Parts::joined() const {
    return fmt::format("{}", fmt::join(begin(), end(), partBreak));
}

std::string_view Parts::operator()(std::size_t index) const {
    return index < size() ? std::string_view(at(index)) : "";
}

bool Target::run(std::string_view input, const std::filesystem::path& scratch) const {
    return attempt([&] { read(Parts::of(input), scratch); });
}

const std::vector<Target>& targets() {
    static const std::vector<Target> all{ggufTarget(),  safetensorsTarget(), tokenizerTarget(),
                                         jinjaTarget(), chatTarget(),        scenariosTarget()};
    return all;
}

const Target& targetNamed(std::string_view name) {
    const auto found = std::ranges::find(targets(), name, &Target::name);
    if (found == targets().end()) {
        throw Error(fmt::format("No fuzz target is named \"{}\".", name));
    }
    return *found;
}

void require(bool holds, const char* promise) {
    if (!holds) {
        throw std::logic_error(fmt::format("It is not true that {}.", promise));
    }
}

bool attempt(const std::function<void()>& step) {
    try {
        step();
        return true;
    } catch (const Error&) {
        return false;
    }
}

void insist(const char* promise, const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        require(false, fmt::format("{}: {}", promise, error.what()).c_str());
    }
}

void place(const std::filesystem::path& file, std::string_view contents) {
    std::filesystem::remove(file);
    if (!contents.empty()) {
        std::ofstream(file, std::ios::binary) << contents;
    }
}

const std::shared_ptr<const Model>& sampleModel() {
    static const auto model = Model::open(resourceFolder() / "sample");
    return model;
}

} // namespace lamella::fuzz
