#include "text/tokenizer.h"

#include "base/error.h"
#include "base/wording.h"
#include "text/bpe/pipeline.h"
#include "text/formats/gguf_vocabulary.h"
#include "text/formats/side_files.h"
#include "text/formats/tokenizer_model.h"
#include "text/text_stream.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lamella {
namespace {

/// One text's way through the pipeline.
class Encoder {
public:
    Encoder(const TokenizerPipeline& pipeline, std::string_view text, std::span<const ByteRange> literal,
            std::span<const ByteRange> replies)
        : pipeline_(pipeline), text_(text), authors_(literal.empty() && replies.empty() ? 0 : text.size()) {
        mark(replies, Author::Model);
        mark(literal, Author::User);
    }

    Encoding run() && {
        pipeline_.rawTokens.split(
            text_, [&](ByteRange range, const AddedToken& token) { return staysText(range, token); },
            [&](ByteRange range, const AddedToken* token) {
                token != nullptr ? addToken(*token, range.end) : addStretch(range);
            });
        // An added token of white space is found even where the one before has taken it.
        for (std::size_t index = 1; index < encoding_.ends.size(); ++index) {
            encoding_.ends[index] = std::max(encoding_.ends[index], encoding_.ends[index - 1]);
        }
        return std::move(encoding_);
    }

private:
    enum class Author : std::uint8_t { Template, Model, User };

    void mark(std::span<const ByteRange> ranges, Author author) {
        for (const ByteRange range : ranges) {
            for (std::size_t at = range.begin; at < std::min(range.end, text_.size()); ++at) {
                authors_[at] = author;
            }
        }
    }

    bool staysText(ByteRange range, const AddedToken& token) const {
        for (std::size_t at = range.begin; at < std::min(range.end, authors_.size()); ++at) {
            if (authors_[at] == Author::User || (authors_[at] == Author::Model && token.special)) {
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
            [&](ByteRange range, const AddedToken& token) {
                return staysText({original(range.begin), original(range.end)}, token);
            },
            [&](ByteRange range, const AddedToken* token) {
                token != nullptr ? addToken(*token, range.end)
                                 : addWords(text.substr(range.begin, range.end - range.begin), range.begin,
                                            original(range.begin) == 0);
            });
        for (std::size_t& end : std::span(encoding_.ends).subspan(first)) {
            end = original(end);
        }
    }

    void addWords(std::string_view text, std::size_t offset, bool first) {
        pipeline_.preTokenizer.forEachWord(text, first, [&](std::string_view word, std::size_t end) {
            pipeline_.model.encode(word, offset + end - word.size(), scratch_, encoding_);
        });
    }

    const TokenizerPipeline& pipeline_;
    std::string_view text_;
    std::vector<Author> authors_;
    BpeModel::Scratch scratch_;
    Encoding encoding_;
};

} // namespace

struct Tokenizer::Tables : TokenizerPipeline {};

Tokenizer Tokenizer::load(const std::filesystem::path& folder) {
    const std::filesystem::path json = folder / "tokenizer.json";
    const std::filesystem::path model = folder / "tokenizer.model";
    const bool bare = !isListed(json);
    if (bare && !isListed(model)) {
        throw Error(
            folder, Core::tr("has no tokenizer.json or tokenizer.model."),
            Core::tr("Save the model's tokenizer into it. Without one, it runs only on token ids (--ids)."));
    }
    Tokenizer tokenizer;
    tokenizer.tables_ = std::make_shared<Tables>(
        Tables{buildTokenizerPipeline(bare ? model : json, [&](SpelledVocabulary& spelled) {
            return bare ? readTokenizerModel(model, spelled) : readTokenizerFile(json, spelled);
        })});
    return tokenizer;
}

Tokenizer Tokenizer::fromVocabulary(const Vocabulary& vocabulary,
                                    const std::filesystem::path& fileForMessages,
                                    const std::string& preTokenizerOverride) {
    if (vocabulary.tokens.empty()) {
        throw Error(
            fileForMessages, Core::tr("holds no tokenizer."),
            Core::tr(
                "Convert the model with its tokenizer. Without one, it runs only on token ids (--ids)."));
    }
    Tokenizer tokenizer;
    tokenizer.tables_ = std::make_shared<Tables>(
        Tables{buildTokenizerPipeline(fileForMessages, [&](SpelledVocabulary& spelled) {
            return describeGgufVocabulary(vocabulary, preTokenizerOverride, spelled);
        })});
    return tokenizer;
}

Tokens Tokenizer::encode(std::string_view text, std::span<const ByteRange> literal) const {
    return encodeWithOffsets(text, literal).ids;
}

Encoding Tokenizer::encodeWithOffsets(std::string_view text, std::span<const ByteRange> literal,
                                      std::span<const ByteRange> replies) const {
    constexpr std::size_t mostMebibytes = 64;
    if (text.size() > mostMebibytes << 20U) {
        throw Error(
            Core::tr("The text is longer than {} MiB, the most that is tokenized at once.", mostMebibytes),
            Core::tr("Use a part of it."));
    }
    if (!tables_) {
        throw Error(Core::tr("There is no tokenizer to read text with."));
    }
    requireUtf8(text, "The text");
    return Encoder(*tables_, text, literal, replies).run();
}

std::optional<TokenId> Tokenizer::leadingToken() const {
    return tables_ ? tables_->leadingToken : std::nullopt;
}

std::string_view Tokenizer::piece(TokenId id) const {
    if (!tables_) {
        return {};
    }
    const auto added = tables_->added.find(id);
    return added != tables_->added.end() ? added->second.content : tables_->model.pieces()[id];
}

std::string_view Tokenizer::firstPiece(TokenId id) const {
    const std::string_view bytes = piece(id);
    return bytes.substr(bytes.starts_with(' ') && tables_->stripsLeadingSpace ? 1 : 0);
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
    for (std::size_t i = 0; i < ids.size(); ++i) {
        bytes += i == 0 ? firstPiece(ids[i]) : piece(ids[i]);
    }
    TextStream stream;
    std::string text = stream.push(bytes);
    return text.append(stream.finish());
}

std::optional<TokenId> Tokenizer::find(std::string_view piece) const {
    if (!tables_) {
        return std::nullopt;
    }
    const auto added = std::ranges::find_if(tables_->added,
                                            [&](const auto& entry) { return entry.second.content == piece; });
    if (added != tables_->added.end()) {
        return added->first;
    }
    const PieceTable& pieces = tables_->model.pieces();
    const TokenId id = piece.size() == 1 ? pieces.findByte(piece[0]) : pieces.find(piece);
    return id == noToken ? std::nullopt : std::optional(id);
}

bool Tokenizer::isSpecial(TokenId id) const {
    if (!tables_) {
        return false;
    }
    const auto added = tables_->added.find(id);
    return added != tables_->added.end() && added->second.special;
}

std::uint32_t Tokenizer::size() const {
    if (!tables_) {
        return 0;
    }
    return std::max(tables_->model.pieces().size(),
                    tables_->added.empty() ? 0 : tables_->added.rbegin()->first + 1);
}

} // namespace lamella
