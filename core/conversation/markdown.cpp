#include "conversation/markdown.h"

#include <md4c.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

namespace lamella {
namespace {

bool endsWith(const TextBlock& block, std::string_view ending) {
    std::string tail;
    for (auto run = block.runs.rbegin(); run != block.runs.rend() && tail.size() < ending.size(); ++run) {
        tail.insert(0, run->text);
    }
    return tail.ends_with(ending);
}

/// Flattens md4c's events into blocks.
class MarkdownReader {
public:
    MarkdownReader(std::string_view source, std::size_t begin) : source_(source), cursor_(begin) {}

    std::vector<TextBlock> blocks;

    void enterBlock(MD_BLOCKTYPE type, const void* detail) {
        isOpen_ = false;
        if (type == MD_BLOCK_QUOTE) {
            ++quotes_;
        } else if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
            showWaitingMarker();
            numbers_.push_back(type == MD_BLOCK_OL
                                   ? std::optional(static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start)
                                   : std::nullopt);
        } else if (type == MD_BLOCK_LI) {
            marker_ = numbers_.back() ? std::to_string((*numbers_.back())++) + '.' : "•";
        } else if (type == MD_BLOCK_HR) {
            open(TextBlock::Kind::Rule);
        } else if (type == MD_BLOCK_H) {
            open(TextBlock::Kind::Heading).level = static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level;
        } else if (type == MD_BLOCK_CODE) {
            const MD_ATTRIBUTE& language = static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->lang;
            open(TextBlock::Kind::Code).language = std::string_view(language.text, language.size);
        } else if (type == MD_BLOCK_TR) {
            rowStart_ = blocks.size();
        } else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
            const auto column = static_cast<unsigned>(blocks.size() - rowStart_);
            open(TextBlock::Kind::TableCell).column = column;
        }
        isStrongBlock_ = type == MD_BLOCK_H || type == MD_BLOCK_TH;
    }

    void leaveBlock(MD_BLOCKTYPE type) {
        if (type == MD_BLOCK_QUOTE) {
            --quotes_;
        } else if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
            numbers_.pop_back();
        } else if (type == MD_BLOCK_LI) {
            showWaitingMarker();
        } else if (type == MD_BLOCK_TR) {
            for (TextBlock& cell : std::span(blocks).subspan(rowStart_)) {
                cell.columns = static_cast<unsigned>(blocks.size() - rowStart_);
            }
        }
        isOpen_ = isStrongBlock_ = false;
        spans_.clear();
    }

    void enterSpan(MD_SPANTYPE type) {
        if (type == MD_SPAN_IMG) {
            add("![", {.isQuiet = true});
        }
        spans_.push_back(type);
    }

    void leaveSpan(MD_SPANTYPE type, const void* detail) {
        // md4c 0.4 pairs a mark in a link's address with one outside, and reports only one end of the span.
        if (const auto open = std::ranges::find(spans_, type); open != spans_.end()) {
            spans_.erase(open);
        }
        if (type != MD_SPAN_A && type != MD_SPAN_IMG) {
            return;
        }
        const MD_ATTRIBUTE& target = type == MD_SPAN_A ? static_cast<const MD_SPAN_A_DETAIL*>(detail)->href
                                                       : static_cast<const MD_SPAN_IMG_DETAIL*>(detail)->src;
        const std::string_view address(target.text, target.size);
        if (type == MD_SPAN_IMG || !isOpen_ || !endsWith(blocks.back(), address)) {
            add(type == MD_SPAN_IMG ? "](" : " (", {.isQuiet = true});
            add(address, {.isQuiet = true});
            add(")", {.isQuiet = true});
        }
    }

    void addText(MD_TEXTTYPE type, std::string_view text) {
        const auto within = [this](MD_SPANTYPE span) {
            return std::ranges::find(spans_, span) != spans_.end();
        };
        add(text, {.isBold = isStrongBlock_ || within(MD_SPAN_STRONG),
                   .isItalic = within(MD_SPAN_EM),
                   .isCode = type == MD_TEXT_CODE,
                   .isStruck = within(MD_SPAN_DEL),
                   .isLink = within(MD_SPAN_A)});
    }

private:
    TextBlock& open(TextBlock::Kind kind) {
        isOpen_ = true;
        blocks.push_back({.kind = kind,
                          .quotes = quotes_,
                          .lists = static_cast<unsigned>(numbers_.size()),
                          .marker = std::exchange(marker_, {})});
        return blocks.back();
    }

    void showWaitingMarker() {
        if (!marker_.empty()) {
            open(TextBlock::Kind::Paragraph);
            isOpen_ = false;
        }
    }

    /// md4c points into the source, but for line breaks, indents and unescaped addresses.
    void add(std::string_view text, TextStyle style) {
        if (text.empty()) {
            return;
        }
        std::vector<TextRun>& runs = (isOpen_ ? blocks.back() : open(TextBlock::Kind::Paragraph)).runs;
        TextRun run{.text = std::string(text), .style = style};
        const bool isInSource = std::greater_equal<>()(text.data(), source_.data() + cursor_) &&
                                std::less<>()(text.data(), source_.data() + source_.size());
        if (isInSource) {
            run.offset = static_cast<std::size_t>(text.data() - source_.data());
            if (style.isCode && !runs.empty() && !runs.back().isVerbatim) {
                placeIndent(runs.back(), run.offset);
            }
        } else {
            run.offset = text == "\n" ? source_.find('\n', cursor_) : cursor_;
            run.isVerbatim = run.offset < source_.size() && source_.substr(run.offset).starts_with(text) &&
                             (text == "\n" || !style.isCode);
        }
        if (run.isVerbatim) {
            cursor_ = run.offset + text.size();
        } else {
            run.offset = std::min(cursor_, source_.size() - 1);
        }
        runs.push_back(std::move(run));
    }

    /// md4c turns an indent into spaces, which would break a Makefile that is copied.
    void placeIndent(TextRun& indent, std::size_t lineText) const {
        const std::string_view written = source_.substr(cursor_, lineText - cursor_);
        const std::size_t tab = written.find('\t');
        const std::size_t length = tab == std::string_view::npos ? indent.text.size() : written.size() - tab;
        if (blocks.back().kind == TextBlock::Kind::Code && indent.text.back() == ' ' &&
            length <= written.size()) {
            indent = {std::string(written.substr(written.size() - length)), lineText - length, true,
                      indent.style};
        }
    }

    std::string_view source_;
    /// Just past the last text.
    std::size_t cursor_;
    bool isOpen_ = false;
    bool isStrongBlock_ = false;
    unsigned quotes_ = 0;
    /// For each open list, its next number if it has numbers.
    std::vector<std::optional<unsigned>> numbers_;
    std::string marker_;
    std::size_t rowStart_ = 0;
    std::vector<MD_SPANTYPE> spans_;
};

MarkdownReader& readerOf(void* data) {
    return *static_cast<MarkdownReader*>(data);
}

} // namespace

std::string TextBlock::text() const {
    std::string joined;
    for (const TextRun& run : runs) {
        joined += run.text;
    }
    return joined;
}

std::vector<TextBlock> parseMarkdown(std::string_view source, ByteRange range) {
    MarkdownReader reader(source.substr(0, range.end), range.begin);
    MD_PARSER parser{};
    parser.flags = MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH;
    parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* data) {
        readerOf(data).enterBlock(type, detail);
        return 0;
    };
    parser.leave_block = [](MD_BLOCKTYPE type, void*, void* data) {
        readerOf(data).leaveBlock(type);
        return 0;
    };
    parser.enter_span = [](MD_SPANTYPE type, void*, void* data) {
        readerOf(data).enterSpan(type);
        return 0;
    };
    parser.leave_span = [](MD_SPANTYPE type, void* detail, void* data) {
        readerOf(data).leaveSpan(type, detail);
        return 0;
    };
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* data) {
        readerOf(data).addText(type, {text, size});
        return 0;
    };
    md_parse(source.data() + range.begin, static_cast<MD_SIZE>(range.end - range.begin), &parser, &reader);
    return std::move(reader.blocks);
}

} // namespace lamella
