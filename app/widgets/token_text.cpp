#include "widgets/token_text.h"

#include <QStringList>

namespace lamella {

QString visibleText(const QString& text) {
    QString visible;
    for (const char32_t character : text.toUcs4()) {
        const QChar::Category category = QChar::category(character);
        if (character == '\n') {
            visible += u'↵';
        } else if (character == '\t') {
            visible += u'⇥';
        } else if (category == QChar::Other_Control || category == QChar::Other_Format ||
                   category == QChar::Separator_Line || category == QChar::Separator_Paragraph ||
                   QChar::isNonCharacter(character)) {
            visible += "<U+" + QString::number(character, 16).toUpper().rightJustified(4, '0') + '>';
        } else {
            visible += QString::fromUcs4(&character, 1);
        }
    }
    return visible;
}

std::string terminalText(const QString& text) {
    QStringList lines = text.split('\n');
    for (QString& line : lines) {
        line = visibleText(line);
    }
    return lines.join('\n').toStdString();
}

QString tokenText(const Tokenizer& tokenizer, TokenId id) {
    return visibleText(QString::fromStdString(tokenizer.displayPiece(id)));
}

QString tokenLabel(const Tokenizer& tokenizer, TokenId id) {
    const QString text = tokenText(tokenizer, id);
    const QString word = text.trimmed();
    return word.isEmpty() ? QString(text.size(), u'␣') : word;
}

QString quotedToken(const Tokenizer& tokenizer, TokenId id) {
    return u'“' + tokenText(tokenizer, id) + u'”';
}

} // namespace lamella
