#pragma once

#include "text/chat_template.h"

#include <QJsonObject>
#include <QTemporaryDir>

#include <random>

namespace lamella::test {

using Merges = std::vector<std::pair<std::string, std::string>>;

QJsonObject jsonObject(const char* text);

/// A byte-level `tokenizer.json`. A byte's id is its value; the results of `merges` follow, then `special`.
QJsonObject byteLevelTokenizer(const Merges& merges = {}, const QStringList& special = {});

/// A model's folder with only its text files.
class TextFolder {
public:
    std::filesystem::path path() const { return folder_.path().toStdString(); }
    std::filesystem::path write(const std::string& name, std::string_view contents) const;

    Tokenizer tokenizer(const QJsonObject& description) const;
    ChatTemplate chatTemplate(std::string_view source) const;

private:
    QTemporaryDir folder_;
};

/// Each token's piece, with `|` between them.
QString spell(const Tokenizer& tokenizer, const Tokens& ids);

/// Each turn as `role=markup{content}markup`.
QStringList turnCards(const ChatPrompt& prompt, const Tokenizer& tokenizer);

/// Up to `most` of the `parts`, joined.
std::string randomText(std::mt19937& random, const std::vector<std::string>& parts, std::size_t most);

} // namespace lamella::test
