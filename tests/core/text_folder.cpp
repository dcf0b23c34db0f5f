#include "text_folder.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <fmt/core.h>

#include <fstream>

namespace lamella::test {
namespace {

QString gpt2Spelling(std::string_view bytes) {
    QString letters;
    for (const unsigned char byte : bytes) {
        letters += QChar(byte <= 0x20                   ? 0x100 + byte
                         : byte >= 0x7f && byte <= 0xa0 ? 0x121 + byte - 0x7f
                         : byte == 0xad                 ? 0x143
                                                        : byte);
    }
    return letters;
}

} // namespace

QJsonObject jsonObject(const char* text) {
    return QJsonDocument::fromJson(text).object();
}

QJsonObject byteLevelTokenizer(const Merges& merges, const QStringList& special) {
    QJsonObject vocabulary;
    for (int byte = 0; byte < 256; ++byte) {
        vocabulary[gpt2Spelling(std::string(1, static_cast<char>(byte)))] = byte;
    }
    QJsonArray pairs;
    for (const auto& [left, right] : merges) {
        pairs.append(QJsonArray{gpt2Spelling(left), gpt2Spelling(right)});
        if (const QString name = gpt2Spelling(left + right); !vocabulary.contains(name)) {
            vocabulary.insert(name, vocabulary.size());
        }
    }
    QJsonArray added;
    for (const QString& content : special) {
        added.append(
            QJsonObject{{"id", vocabulary.size() + added.size()}, {"content", content}, {"special", true}});
    }
    return {{"added_tokens", added},
            {"pre_tokenizer", jsonObject(R"({"type": "ByteLevel", "add_prefix_space": false})")},
            {"model", QJsonObject{{"type", "BPE"}, {"vocab", vocabulary}, {"merges", pairs}}}};
}

std::filesystem::path TextFolder::write(const std::string& name, std::string_view contents) const {
    std::ofstream(path() / name, std::ios::binary) << contents;
    return path() / name;
}

Tokenizer TextFolder::tokenizer(const QJsonObject& description) const {
    write("tokenizer.json", QJsonDocument(description).toJson().toStdString());
    return Tokenizer::load(path());
}

ChatTemplate TextFolder::chatTemplate(std::string_view source) const {
    write("chat_template.jinja", source);
    return ChatTemplate::load(path()).value();
}

QString spell(const Tokenizer& tokenizer, const Tokens& ids) {
    QStringList pieces;
    for (const TokenId id : ids) {
        pieces.append(QString::fromStdString(tokenizer.displayPiece(id)));
    }
    return pieces.join('|');
}

QStringList turnCards(const ChatPrompt& prompt, const Tokenizer& tokenizer) {
    const auto text = [&](std::size_t begin, std::size_t end) {
        std::string bytes;
        for (std::size_t at = begin; at < end; ++at) {
            bytes += tokenizer.piece(prompt.ids[at]);
        }
        return bytes;
    };
    QStringList cards;
    for (const Turn& turn : prompt.turns) {
        cards.append(QString::fromStdString(
            fmt::format("{}={}{{{}}}{}", turn.role, text(turn.begin, turn.contentBegin),
                        text(turn.contentBegin, turn.contentEnd), text(turn.contentEnd, turn.end))));
    }
    return cards;
}

std::string randomText(std::mt19937& random, const std::vector<std::string>& parts, std::size_t most) {
    std::string text;
    for (std::size_t count = random() % (most + 1); count > 0; --count) {
        text += parts[random() % parts.size()];
    }
    return text;
}

} // namespace lamella::test
