#pragma once

#include <QWidget>

#include <cstdint>

namespace lamella {

/// One large figure, and what it is.
class AnswerCard : public QWidget {
public:
    enum class Tone : std::uint8_t { Plain, Good, Bad };

    explicit AnswerCard(const QString& name);

    void setAnswer(const QString& figure, const QString& caption, Tone tone = Tone::Plain);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString figure_;
    QString caption_;
    Tone tone_ = Tone::Plain;
};

} // namespace lamella
