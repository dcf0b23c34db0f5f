#pragma once

#include <QTextEdit>

namespace lamella {

/// Plain text on no background, as tall as its lines up to a limit. Even one long word or path wraps.
class GrowingText : public QTextEdit {
public:
    GrowingText(int maxLines, bool readOnly, QWidget* parent = nullptr);

    void setFewestLines(int lines);
    void setMostLines(int lines);
    /// Exactly as typed, with what an input method has not committed left out.
    QString text() const;
    /// Whether an input method is in the middle of a word.
    bool isComposing() const;
    /// A new field with an edge, which holds this.
    QWidget* inField();

private:
    void fit(const QSizeF& size);

    int fewestLines_ = 1;
    int mostLines_;
};

} // namespace lamella
