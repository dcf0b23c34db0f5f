#pragma once

#include "text/sampler.h"

#include <QFrame>

class QDoubleSpinBox;
class QFormLayout;

namespace lamella {

/// A popup with the settings for the next reply.
class SamplingEditor : public QFrame {
    Q_OBJECT

public:
    explicit SamplingEditor(QWidget* parent);

    /// Sets the values, and what the reset button returns to.
    void setModelSampling(const Sampling& sampling);
    void setSampling(const Sampling& sampling);
    /// With no seed typed, each call draws a new one.
    Sampling sampling() const;
    QString summary() const;
    void showAbove(const QWidget& anchor);

signals:
    void changed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Field {
        const char* name;
        QString caption;
        double lowest;
        double highest;
        double step;
        /// What the lowest value means, if it is special.
        QString lowestText;
    };
    QDoubleSpinBox* add(const Field& field);

    Sampling modelSampling_;
    QFormLayout* form_;
    QDoubleSpinBox* temperature_;
    QDoubleSpinBox* topK_;
    QDoubleSpinBox* topP_;
    QDoubleSpinBox* minP_;
    QDoubleSpinBox* penalty_;
    QDoubleSpinBox* seed_;
};

} // namespace lamella
