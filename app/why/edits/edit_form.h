#pragma once

#include "shell/workbench.h"
#include "widgets/canvas.h"

class QBoxLayout;
class QDoubleSpinBox;
class QSpinBox;

namespace lamella {

/// Controls for one family of edits, which show the active ones and change them at once.
class EditForm : public QWidget {
protected:
    explicit EditForm(Workbench& bench);

    /// Sets the controls from the model and its edits. Their signals are ignored meanwhile.
    virtual void showEdits() = 0;
    void refresh();
    bool isRefreshing() const { return isRefreshing_; }

    Workbench& bench() const { return bench_; }
    ActiveEdits& edits() const { return bench_.conversation.edits(); }
    /// Null while no edit can be made.
    const Model* model() const { return bench_.conversation.shown()->model.get(); }
    QBoxLayout& column() const { return *column_; }
    /// On the panel's colour, and drawn again at each refresh. It is empty while there is no model.
    Canvas* addPicture(const QString& name, const QString& caption, const Canvas::Draw& draw);

    /// Each gives its value once it is typed in full.
    static QSpinBox* countBox(const QString& name, const QString& caption);
    static QDoubleSpinBox* factorBox(const QString& name, const QString& caption);
    /// `field` under its accessible name.
    static QWidget* captioned(QWidget* field, const QString& caption = {});

private:
    Workbench& bench_;
    QBoxLayout* column_;
    Canvas* picture_ = nullptr;
    bool isRefreshing_ = false;
};

} // namespace lamella
