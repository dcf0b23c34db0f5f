#include "text/bpe/tokenizer_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/json_depth.h"
#include "base/wording.h"

#include <nlohmann/json.hpp>

namespace lamella {
namespace {

/// Builds a document as usual, except for the vocabulary and merges: their nodes would triple the time to
/// load.
class TokenizerReader final : public nlohmann::json::json_sax_t {
    using Json = nlohmann::json;

public:
    TokenizerReader(Json& document, SpelledVocabulary& vocabulary)
        : next_(&document), vocabulary_(vocabulary) {}

    bool null() override { return put(nullptr); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(number_integer_t value) override { return put(value); }
    bool number_float(number_float_t value, const string_t&) override { return put(value); }
    bool binary(binary_t&) override { return false; }
    bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }

    bool number_unsigned(number_unsigned_t value) override {
        if (table_ != Table::Vocabulary || value > largestTokenId) {
            return put(value);
        }
        vocabulary_.ids.push_back(static_cast<TokenId>(value));
        return true;
    }

    bool string(string_t& value) override {
        const std::string_view text = value;
        const std::size_t space = text.find(' ');
        if (table_ == Table::MergePair) {
            vocabulary_.merges.add(text);
        } else if (table_ == Table::Merges && space != std::string_view::npos) {
            vocabulary_.merges.add(text.substr(0, space));
            vocabulary_.merges.add(text.substr(space + 1));
        } else {
            return put(value);
        }
        return true;
    }

    bool key(string_t& name) override {
        if (table_ == Table::Vocabulary) {
            vocabulary_.names.add(name);
            return true;
        }
        if (open_.size() == 1) {
            section_ = name;
        }
        key_ = name;
        next_ = &(*open_.back())[name];
        return true;
    }

    bool start_object(std::size_t) override { return open(Json::object(), "vocab", Table::Vocabulary); }
    bool end_object() override { return close(); }

    bool start_array(std::size_t) override {
        if (table_ != Table::Merges) {
            return open(Json::array(), "merges", Table::Merges);
        }
        table_ = Table::MergePair;
        pairBegin_ = vocabulary_.merges.size();
        return true;
    }

    bool end_array() override {
        if (table_ != Table::MergePair) {
            return close();
        }
        if (vocabulary_.merges.size() != pairBegin_ + 2) {
            refuseEntry();
        }
        table_ = Table::Merges;
        return true;
    }

private:
    enum class Table { None, Vocabulary, Merges, MergePair };

    [[noreturn]] void refuseEntry() const {
        refuseDamagedTokenizer(table_ == Table::Vocabulary
                                   ? fmt::format("a token's id is not a number from 0 to {}", largestTokenId)
                                   : "a merge is not a pair of tokens");
    }

    bool put(Json value) {
        if (table_ != Table::None) {
            refuseEntry();
        }
        if (!open_.empty() && open_.back()->is_array()) {
            next_ = &open_.back()->emplace_back();
        }
        *next_ = std::move(value);
        return true;
    }

    bool open(Json container, std::string_view tableName, Table table) {
        put(std::move(container));
        if (open_.size() == 2 && section_ == "model" && key_ == tableName) {
            table_ = table;
        }
        open_.push_back(next_);
        if (std::ssize(open_) > deepestJson) {
            refuseDamagedTokenizer(fmt::format("it nests more than {} deep", deepestJson));
        }
        return true;
    }

    bool close() {
        table_ = Table::None;
        open_.pop_back();
        return true;
    }

    std::vector<Json*> open_;
    Json* next_;
    std::string section_;
    std::string key_;
    Table table_ = Table::None;
    std::size_t pairBegin_ = 0;
    SpelledVocabulary& vocabulary_;
};

} // namespace

nlohmann::json readTokenizerFile(const std::filesystem::path& path, SpelledVocabulary& vocabulary) {
    nlohmann::json document;
    TokenizerReader reader(document, vocabulary);
    // On a syntax error, the usual reader words the message.
    return nlohmann::json::sax_parse(readFile(path), &reader) ? std::move(document) : readJson(path);
}

const nlohmann::json& optionalField(const nlohmann::json& object, const char* name) {
    static const nlohmann::json absent;
    return object.contains(name) ? object[name] : absent;
}

TokenId readTokenId(const nlohmann::json& id) {
    if (!id.is_number_unsigned() || id > largestTokenId) {
        refuseDamagedTokenizer(fmt::format("{} is not a token id from 0 to {}", id.dump(), largestTokenId));
    }
    return id;
}

void refuseTokenizerPart(const std::string& part) {
    throw TokenizerFault(
        Core::tr("uses {}, which Lamella does not support.", part),
        Core::tr("Choose a model with a tokenizer like that of Llama, Mistral, Qwen or SmolLM2."));
}

void refuseDamagedTokenizer(const std::string& fault) {
    throw TokenizerFault(Core::tr("is damaged: {}.", fault), Core::tr("Download it again."));
}

} // namespace lamella
