#include "text/tokenizer.h"

#include "base/error.h"
#include "text/bpe/pipeline.h"
#include "text/text_stream.h"
#include "text/unicode.h"

#include <algorithm>

namespace lamella {
namespace {

/// One text's way through the pipeline.
class Encoder {
public:
    Encoder(const TokenizerPipeline& pipeline, std::string_view text, std::span<const ByteRange> literal)
        : pipeline_(pipeline), text_(text), literal_(literal.empty() ? 0 : text.size()) {
        for (const ByteRange range : literal) {
            for (std::size_t at = range.begin; at < std::min(range.end, text.size()); ++at) {
                literal_[at] = true;
            }
        }
    }

    Encoding run() && {
        pipeline_.rawTokens.split(
            text_, [&](ByteRange range) { return touchesLiteral(range); },
            [&](ByteRange range, const AddedToken* token) {
                token != nullptr ? addToken(*token, range.end) : addStretch(range);
            });
        return std::move(encoding_);
    }

private:
    bool touchesLiteral(ByteRange range) const {
        for (std::size_t at = range.begin; at < std::min(range.end, literal_.size()); ++at) {
            if (literal_[at]) {
                return true;
            }
        }
        return false;
    }

    void addToken(const AddedToken& token, std::size_t end) {
        encoding_.ids.push_back(token.id);
        encoding_.ends.push_back(end);
    }

    void addStretch(ByteRange stretch) {
        const NormalizedText normalized =
            pipeline_.normalizer.apply(text_.substr(stretch.begin, stretch.end - stretch.begin));
        const std::string_view text = normalized.text;
        const auto original = [&](std::size_t offset) {
            return stretch.begin + normalized.originalOffset(offset);
        };
        const std::size_t first = encoding_.ends.size();
        pipeline_.normalizedTokens.split(
            text,
            [&](ByteRange range) {
                return touchesLiteral({original(range.begin), original(range.end)});
            },
            [&](ByteRange range, const AddedToken* token) {
                token != nullptr ? addToken(*token, range.end)
                                 : addWords(text.substr(range.begin, range.end - range.begin), range.begin);
            });
        for (std::size_t& end : std::span(encoding_.ends).subspan(first)) {
            end = original(end);
        }
    }

    void addWords(std::string_view text, std::size_t offset) {
        pipeline_.preTokenizer.forEachWord(text, [&](std::string_view word, std::size_t end) {
            requireSpellable(word);
            pipeline_.model.encode(word, offset + end - word.size(), scratch_, encoding_);
        });
    }

    /// `tokenizers` leaves such a byte out, so that the model reads a different text than the user gave.
    void requireSpellable(std::string_view word) const {
        for (std::size_t at = 0; at < word.size(); ++at) {
            if (!pipeline_.model.hasToken(word[at])) {
                while (isContinuationByte(word[at])) {
                    --at;
                }
                throw Error(fmt::format("This model's vocabulary cannot spell the character U+{:04X}.",
                                        static_cast<std::uint32_t>(firstCharacter(word.substr(at)).code)),
                            "Remove it from the text.");
            }
        }
    }

    const TokenizerPipeline& pipeline_;
    std::string_view text_;
    std::vector<bool> literal_;
    ByteLevelBpe::Scratch scratch_;
    Encoding encoding_;
};

} // namespace

struct Tokenizer::Tables : TokenizerPipeline {};

Tokenizer Tokenizer::load(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "tokenizer.json";
    std::error_code ignored;
    if (!exists(file, ignored) && exists(folder / "tokenizer.model", ignored)) {
        throw Error(folder, "has only a SentencePiece tokenizer.model, which Lamella does not support.",
                    "Choose a model with a tokenizer.json.");
    }
    Tokenizer tokenizer;
    tokenizer.tables_ = std::make_shared<Tables>(Tables{readTokenizerPipeline(file)});
    return tokenizer;
}

Tokens Tokenizer::encode(std::string_view text, std::span<const ByteRange> literal) const {
    return encodeWithOffsets(text, literal).ids;
}

Encoding Tokenizer::encodeWithOffsets(std::string_view text, std::span<const ByteRange> literal) const {
    constexpr std::size_t mostMebibytes = 64;
    if (text.size() > mostMebibytes << 20U) {
        throw Error(
            fmt::format("The text is longer than {} MiB, the most that is tokenized at once.", mostMebibytes),
            "Use a part of it.");
    }
    requireUtf8(text, "The text");
    return Encoder(*tables_, text, literal).run();
}

std::optional<TokenId> Tokenizer::leadingToken() const {
    return tables_->leadingToken;
}

std::string_view Tokenizer::piece(TokenId id) const {
    const auto added = tables_->added.find(id);
    return added != tables_->added.end() ? added->second.content : tables_->model.piece(id);
}

std::string Tokenizer::displayPiece(TokenId id) const {
    std::string_view bytes = piece(id);
    if (bytes.empty()) {
        return fmt::format("<id {}>", id);
    }
    std::string shown;
    while (const auto stray = findInvalidUtf8(bytes)) {
        shown +=
            fmt::format("{}<0x{:02X}>", bytes.substr(0, *stray), static_cast<unsigned char>(bytes[*stray]));
        bytes.remove_prefix(*stray + 1);
    }
    return shown.append(bytes);
}

std::string Tokenizer::decode(std::span<const TokenId> ids) const {
    std::string bytes;
    for (const TokenId id : ids) {
        bytes += piece(id);
    }
    TextStream stream;
    std::string text = stream.push(bytes);
    return text.append(stream.finish());
}

std::optional<TokenId> Tokenizer::find(std::string_view piece) const {
    const auto added = std::ranges::find_if(tables_->added,
                                            [&](const auto& entry) { return entry.second.content == piece; });
    return added != tables_->added.end() ? added->first : tables_->model.find(piece);
}

bool Tokenizer::isSpecial(TokenId id) const {
    const auto added = tables_->added.find(id);
    return added != tables_->added.end() && added->second.special;
}

std::uint32_t Tokenizer::size() const {
    return std::max(tables_->model.size(), tables_->added.empty() ? 0 : tables_->added.rbegin()->first + 1);
}

} // namespace lamella
