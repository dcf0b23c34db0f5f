#pragma once

#include "text/tokenizer.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lamella {

struct TextStyle {
    bool isBold = false;
    bool isItalic = false;
    bool isCode = false;
    bool isStruck = false;
    bool isLink = false;
    bool isQuiet = false;

    bool operator==(const TextStyle&) const = default;
};

/// Text of one style, and where it comes from, so that each word can be traced to its token.
struct TextRun {
    std::string text;
    /// The offset of `text` in the source if it is verbatim, and otherwise of a byte that it stands for.
    std::size_t offset = 0;
    bool isVerbatim = true;
    TextStyle style;

    bool operator==(const TextRun&) const = default;
};

struct TextBlock {
    enum class Kind : std::uint8_t { Paragraph, Heading, Code, Rule, TableCell };
    Kind kind = Kind::Paragraph;
    /// A heading's, from 1.
    unsigned level = 0;
    unsigned quotes = 0;
    unsigned lists = 0;
    /// The bullet or number of the item that it opens.
    std::string marker;
    /// A code block's.
    std::string language;
    /// A table cell's place in its row.
    unsigned column = 0;
    unsigned columns = 1;
    std::vector<TextRun> runs;

    std::string text() const;
    bool operator==(const TextBlock&) const = default;
};

/// CommonMark with tables and strikethrough, for `range` of `source`. A line break stays one. HTML, entities
/// and images stay text, and a link shows its address.
std::vector<TextBlock> parseMarkdown(std::string_view source, ByteRange range);

} // namespace lamella
