#pragma once

#include <QWidget>

#include <cstdint>
#include <functional>
#include <vector>

class QLineEdit;
class QSlider;

namespace lamella {

class Label;

/// A caption, a slider that moves between stops, and a field that takes any value.
class SliderRow : public QWidget {
public:
    /// The slider's object name is `name`, and the field's is `name` + "Field".
    SliderRow(const QString& name, const QString& caption, std::vector<std::uint32_t> stops);

    std::function<void(std::uint32_t)> onSlide;
    std::function<void(const QString&)> onType;
    /// A count, unless this is replaced.
    std::function<QString(std::uint32_t)> valueText;

    /// Neither this nor any other setter calls back.
    void setValue(std::uint32_t value);
    void setCaption(const QString& caption);
    void setStops(std::vector<std::uint32_t> stops);
    /// How many stops an arrow key moves.
    void setKeyStep(int stops);
    void setLit(bool lit);
    /// Adds a labelled tick under the slider.
    void setMark(std::uint32_t value, const QString& caption, bool passed);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int positionOf(std::uint32_t value) const;

    std::vector<std::uint32_t> stops_;
    Label* caption_;
    QLineEdit* field_;
    QSlider* slider_;
    std::uint32_t markValue_ = 0;
    QString markCaption_;
    bool markPassed_ = false;
};

} // namespace lamella
