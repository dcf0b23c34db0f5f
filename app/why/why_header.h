#pragma once

#include <QWidget>

class QPushButton;

namespace lamella {

class Label;
class WhyState;

/// The page's question: at this token, why that one, and not another?
class WhyHeader : public QWidget {
    Q_OBJECT

public:
    explicit WhyHeader(WhyState& state);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void pick(bool isAgainst);
    void refresh();

    WhyState& state_;
    Label* reading_;
    Label* read_;
    QPushButton* target_;
    QPushButton* against_;
    Label* note_;
};

} // namespace lamella
