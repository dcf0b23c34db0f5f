#pragma once

#include "text/tokenizer.h"

#include <QString>

namespace lamella {

/// On one line, with a sign for each newline, tab and character that is invisible or reorders its neighbours.
QString visibleText(const QString& text);

/// The same for each of its lines, so that it cannot command a terminal.
std::string terminalText(const QString& text);

/// One token as visible text. A leading space is kept.
QString tokenText(const Tokenizer& tokenizer, TokenId id);

/// The same without the space around a word, for lists and axes. A token of spaces alone shows them as signs.
QString tokenLabel(const Tokenizer& tokenizer, TokenId id);

/// For example “ library”.
QString quotedToken(const Tokenizer& tokenizer, TokenId id);

} // namespace lamella
