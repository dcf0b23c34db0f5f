#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Text from models and files passes through here, so that it can never command a terminal.
namespace lamella::cli {

/// Spells out every control character but tab and newline, as in `\x1b`.
std::string printable(std::string_view text);
/// One token between quotes, on one line.
std::string quotedPiece(std::string_view piece);

/// To standard output, at once. Throws an Error if it is closed or full.
void print(std::string_view text);
/// One paragraph to standard error.
void note(std::string_view text);

using Row = std::vector<std::string>;
/// `alignment` has `<` or `>` for each column.
void printTable(std::string_view alignment, const std::vector<Row>& rows);
/// The same for more rows than should be held. It asks for each twice.
void printTable(std::string_view alignment, std::size_t count, const std::function<Row(std::size_t)>& rowAt);

} // namespace lamella::cli
