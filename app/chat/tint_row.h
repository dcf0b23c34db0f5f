#pragma once

#include "chat/token_tint.h"

#include <QWidget>

class QCheckBox;
class QSettings;

namespace lamella {

class Canvas;
class Selection;
class TextButton;
struct Workbench;

/// Says what the tokens are tinted by, and offers the other tints.
class TintRow : public QWidget {
    Q_OBJECT

public:
    explicit TintRow(Workbench& bench, QWidget* parent = nullptr);

    TintKind kind() const { return kind_; }
    bool hidesSink() const;

signals:
    void changed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void offerKinds();
    void showKind();

    Selection& selection_;
    QSettings& settings_;
    TintKind kind_;
    TextButton* caption_;
    Canvas* badges_;
    QCheckBox* hideSink_;
};

} // namespace lamella
