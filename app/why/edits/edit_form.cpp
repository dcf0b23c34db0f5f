#include "why/edits/edit_form.h"

#include "widgets/label.h"

#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QSpinBox>

namespace lamella {
namespace {

template <class Box>
Box* newEditBox(const QString& name, const QString& caption) {
    auto* box = new Box;
    box->setObjectName(name);
    box->setAccessibleName(caption);
    box->setKeyboardTracking(false);
    box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    box->setFont(figureFont());
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    box->setMinimumWidth(64);
    return box;
}

} // namespace

EditForm::EditForm(Workbench& bench) : bench_(bench), column_(new QVBoxLayout(this)) {
    column_->setContentsMargins({});
    column_->setSpacing(gridUnit);
    setEnabled(false);
    connect(&edits(), &ActiveEdits::changed, this, &EditForm::refresh);
}

void EditForm::refresh() {
    const QScopedValueRollback refreshing(isRefreshing_, true);
    setEnabled(model() != nullptr);
    if (model() != nullptr) {
        showEdits();
    }
    picture_->invalidate();
}

Canvas* EditForm::addPicture(const QString& name, const QString& caption, const Canvas::Draw& draw) {
    picture_ = new Canvas(name, [this, draw](Sketch& sketch, QRectF area) {
        sketch.fill(area, theme().panel);
        if (model() != nullptr) {
            draw(sketch, area);
        }
    });
    picture_->setAccessibleName(caption);
    column_->addWidget(picture_, 1);
    return picture_;
}

QSpinBox* EditForm::countBox(const QString& name, const QString& caption) {
    return newEditBox<QSpinBox>(name, caption);
}

QDoubleSpinBox* EditForm::factorBox(const QString& name, const QString& caption) {
    auto* box = newEditBox<QDoubleSpinBox>(name, caption);
    box->setRange(-largestEditFactor, largestEditFactor);
    box->setSingleStep(0.25);
    return box;
}

QWidget* EditForm::captioned(QWidget* field, const QString& caption) {
    auto* holder = new QWidget;
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addWidget(new Label(caption.isEmpty() ? field->accessibleName() : caption, Label::Role::Quiet));
    column->addWidget(field);
    return holder;
}

} // namespace lamella
