#pragma once

#include <QObject>

class QWidget;

// What a screen reader hears beyond Qt's own names.
namespace lamella {

/// Says that the focus has moved to a part of `host` that is painted, and so has no widget.
void speakPart(QWidget& host, const QString& text);
/// Says what has come about in `source`, and leaves the focus where it is.
void announce(QWidget& source, const QString& text);

/// Gives each widget that has no description its tooltip as one. Qt would read out the tooltip's markup.
class SpokenTooltips : public QObject {
public:
    explicit SpokenTooltips(QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace lamella
