#pragma once

#include <QWidget>

class QButtonGroup;
class QHBoxLayout;
class QStackedWidget;

namespace lamella {

class Label;

/// A row of tools' names over the one that is chosen.
class ToolPage : public QWidget {
    Q_OBJECT

public:
    explicit ToolPage(QWidget* parent = nullptr);

    /// `question` is what the tool answers. `corner` stands at the end of the row while the tool is shown.
    /// The first tool starts out chosen. The button's object name is `name` + "Tab".
    void addTool(const QString& name, const QString& caption, const QString& question, QWidget* tool,
                 QWidget* corner = nullptr);
    void showTool(const QString& name);
    QWidget* currentTool() const;

signals:
    void toolShown(const QString& name);

private:
    QButtonGroup* buttons_;
    QHBoxLayout* names_;
    QHBoxLayout* corners_;
    Label* question_;
    QStackedWidget* tools_;
};

} // namespace lamella
