#pragma once

#include <QTimer>
#include <QWidget>

#include <vector>

class QMenu;
class QPushButton;

namespace lamella {

class BlockState;

/// Names the token and its prediction, and holds the buttons that walk through tokens and steps.
class BlockHeader : public QWidget {
    Q_OBJECT

public:
    BlockHeader(BlockState& state, QMenu& exports, QWidget* parent);

    void togglePlay();

protected:
    void changeEvent(QEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void setPlaying(bool playing);
    void refreshButtons();

    BlockState& state_;
    QTimer playTimer_;
    QPushButton* play_ = nullptr;
    QPushButton* follow_ = nullptr;
    bool isFollowing_ = false;
    std::vector<QPushButton*> buttons_;
};

} // namespace lamella
