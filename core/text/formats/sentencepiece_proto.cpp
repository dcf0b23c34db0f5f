#include "text/formats/sentencepiece_proto.h"

#include "text/bpe/tokenizer_file.h"

#include <protozero/pbf_reader.hpp>

// The field numbers and defaults are those of sentencepiece_model.proto. The SentencePiece library's own
// interface does not tell the model's type, its normalizer or its user-defined pieces.
namespace lamella {
namespace {

constexpr std::uint32_t numberField(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::varint);
}

constexpr std::uint32_t bytesField(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::length_delimited);
}

void readProtoPiece(protozero::pbf_reader message, Vocabulary& vocabulary) {
    protozero::data_view text;
    float score = 0;
    TokenType type = TokenType::normal;
    while (message.next()) {
        switch (message.tag_and_type()) {
        case bytesField(1):
            text = message.get_view();
            break;
        case protozero::tag_and_type(2U, protozero::pbf_wire_type::fixed32):
            score = message.get_float();
            break;
        case numberField(3):
            type = static_cast<TokenType>(message.get_enum());
            break;
        default:
            message.skip();
        }
    }
    vocabulary.tokens.emplace_back(text.data(), text.size());
    vocabulary.scores.push_back(score);
    vocabulary.types.push_back(type);
}

void readTrainerSpec(protozero::pbf_reader message, Vocabulary& vocabulary) {
    constexpr std::int32_t unigram = 1;
    constexpr std::int32_t bpe = 2;
    std::int32_t modelType = unigram;
    std::int32_t bos = 1;
    while (message.next()) {
        switch (message.tag_and_type()) {
        case numberField(3):
            modelType = message.get_enum();
            break;
        case numberField(24):
            if (message.get_int32() != 0) {
                refuseTokenizerPart("the SentencePiece option treat_whitespace_as_suffix");
            }
            break;
        case numberField(41):
            bos = message.get_int32();
            break;
        default:
            message.skip();
        }
    }
    if (modelType != bpe) {
        refuseTokenizerPart(modelType == unigram ? "a Unigram model" : "a word or character model");
    }
    if (bos >= 0) {
        vocabulary.bos = static_cast<TokenId>(bos);
    }
}

void readNormalizerSpec(protozero::pbf_reader message, Vocabulary& vocabulary) {
    bool removesSpaces = true;
    while (message.next()) {
        switch (message.tag_and_type()) {
        case bytesField(2):
            if (!message.get_view().empty()) {
                refuseTokenizerPart("SentencePiece's normalization rules (precompiled_charsmap)");
            }
            break;
        case numberField(3):
            vocabulary.addSpacePrefix = message.get_int32() != 0;
            break;
        case numberField(4):
            removesSpaces = message.get_int32() != 0;
            break;
        case numberField(5):
            if (message.get_int32() == 0) {
                refuseTokenizerPart("SentencePiece without escape_whitespaces");
            }
            break;
        default:
            message.skip();
        }
    }
    if (removesSpaces) {
        refuseTokenizerPart("the SentencePiece option remove_extra_whitespaces");
    }
}

} // namespace

Vocabulary parseSentencePieceProto(std::string_view bytes) try {
    Vocabulary vocabulary{.model = "llama"};
    protozero::pbf_reader message(bytes.data(), bytes.size());
    protozero::pbf_reader trainer;
    protozero::pbf_reader normalizer;
    while (message.next()) {
        switch (message.tag_and_type()) {
        case bytesField(1):
            readProtoPiece(message.get_message(), vocabulary);
            break;
        case bytesField(2):
            trainer = message.get_message();
            break;
        case bytesField(3):
            normalizer = message.get_message();
            break;
        default:
            message.skip();
        }
    }
    if (!trainer || !normalizer) {
        refuseDamagedTokenizer("it ends before its settings");
    }
    readTrainerSpec(trainer, vocabulary);
    readNormalizerSpec(normalizer, vocabulary);
    return vocabulary;
} catch (const protozero::exception&) {
    refuseDamagedTokenizer("it is cut short, or is not a SentencePiece model");
}

} // namespace lamella
