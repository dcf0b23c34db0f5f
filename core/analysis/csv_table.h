#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lamella {

/// One field as it is written. Text is quoted, and never runs as a spreadsheet's formula. For a token, give
/// `Tokenizer::displayPiece`, which is valid UTF-8.
class CsvCell {
public:
    CsvCell() = default;
    CsvCell(std::string_view text);
    CsvCell(const std::string& text) : CsvCell(std::string_view(text)) {}
    CsvCell(const char* text) : CsvCell(std::string_view(text)) {}
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    CsvCell(Number number) : field_(fmt::format("{}", number)) {}
    template <class Value>
    CsvCell(const std::optional<Value>& value) : CsvCell(value ? CsvCell(*value) : CsvCell()) {}

    /// A word or a figure of the program's own, written as it is.
    static CsvCell bare(std::string_view field) {
        CsvCell cell;
        cell.field_ = field;
        return cell;
    }

    const std::string& field() const { return field_; }

private:
    std::string field_;
};

/// Rows under a line of column names, in UTF-8 with CRLF (RFC 4180).
class CsvTable {
public:
    /// The names are the program's own words, and are written as they are.
    explicit CsvTable(const std::vector<std::string>& columns);

    /// One cell for each column.
    void add(const std::vector<CsvCell>& row);
    const std::string& text() const { return text_; }
    void save(const std::filesystem::path& path) const;

private:
    std::size_t columns_;
    std::string text_;
};

} // namespace lamella
