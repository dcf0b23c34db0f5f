#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

// Bytes changed at random seldom get past a GGUF file's lengths and offsets, so a part may describe a file in
// JSON: `{"keys": {NAME: VALUE}, "tensors": {NAME: [TYPE, ROWS, COLUMNS]}}`.
namespace lamella::fuzz {

/// The file that `part` describes, or else `part` itself.
std::string ggufFrom(std::string_view part);

/// The keys of two small vocabularies, which both spell "a hat".
nlohmann::json sentencePieceKeys();
nlohmann::json byteLevelKeys();

} // namespace lamella::fuzz
