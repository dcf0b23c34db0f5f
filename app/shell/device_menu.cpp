#include "shell/device_menu.h"

#include "analysis/machine_fit.h"
#include "shell/menus.h"
#include "shell/model_opener.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QFontMetrics>
#include <QGridLayout>
#include <QKeyEvent>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QWidgetAction>

#include <algorithm>

namespace lamella {
namespace {

QString shortDeviceName(const DeviceInfo& device) {
    if (!isRealGpu(device)) {
        return device.kind == DeviceKind::Processor ? QMenu::tr("CPU") : QMenu::tr("Software Vulkan");
    }
    // Mesa adds its driver's name in brackets.
    const QString name = QString::fromStdString(device.name).section(" (", 0, 0);
    return QFontMetrics(textFont()).elidedText(name, Qt::ElideLeft, 190);
}

QString fullDeviceName(const DeviceInfo& device) {
    const QString name = QString::fromStdString(device.name);
    return isRealGpu(device) ? name : shortDeviceName(device) + ": " + name;
}

bool usesVulkan(const ModelOpener& opener) {
    const std::string& id = opener.options().device;
    return id == "auto" ? std::ranges::any_of(opener.devices(), isRealGpu) : !namesProcessor(id);
}

/// In a menu: Up and Down stay the menu's, and Enter presses `apply`.
class MenuSlider : public QSlider {
public:
    explicit MenuSlider(QAbstractButton& apply) : QSlider(Qt::Horizontal), apply_(apply) {}

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            apply_.click();
        } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
            event->ignore();
        } else {
            QSlider::keyPressEvent(event);
        }
    }

private:
    QAbstractButton& apply_;
};

/// A slider that does nothing until it is applied, because each choice reloads the model.
QWidget* gpuLayersControl(QMenu& menu, ModelOpener& opener) {
    const auto layers = static_cast<int>(opener.current()->model->spec.layers);
    auto* caption = new Label({}, Label::Role::Quiet);
    auto* apply = new QPushButton(QMenu::tr("Apply"));
    auto* slider = new MenuSlider(*apply);
    slider->setObjectName("gpuLayers");
    slider->setAccessibleName(QMenu::tr("Layers on the GPU"));
    slider->setRange(0, layers);
    apply->setObjectName("applyGpuLayers");
    for (const LayerPlace& place : opener.places()) {
        slider->setValue(place.device.kind == DeviceKind::Processor ? slider->value()
                                                                    : static_cast<int>(place.count()));
    }
    const auto describe = [caption, layers](int onGpu) {
        caption->setText(QMenu::tr("Layers: %1 on the GPU, %2 on the CPU").arg(onGpu).arg(layers - onGpu));
    };
    describe(slider->value());
    QObject::connect(slider, &QSlider::valueChanged, caption, describe);
    QObject::connect(apply, &QPushButton::clicked, &menu, [&menu, &opener, slider] {
        opener.change([slider](SessionOptions& options) { options.gpuLayers = slider->value(); });
        // It may be a submenu.
        for (QWidget* open = &menu; qobject_cast<QMenu*>(open) != nullptr; open = open->parentWidget()) {
            open->close();
        }
    });
    auto* control = new QWidget;
    auto* grid = new QGridLayout(control);
    grid->setContentsMargins(28, 2, gridUnit, 6);
    grid->setVerticalSpacing(0);
    grid->addWidget(caption, 0, 0);
    grid->addWidget(slider, 1, 0);
    grid->addWidget(apply, 0, 1, 2, 1);
    grid->setColumnMinimumWidth(0, 240);
    grid->setColumnStretch(0, 1);
    control->setFocusProxy(slider);
    control->setFocusPolicy(Qt::StrongFocus);
    return control;
}

} // namespace

QString deviceCaption(const ModelOpener& opener) {
    const std::vector<LayerPlace>& places = opener.places();
    if (places.size() < 2) {
        return opener.current() ? shortDeviceName(opener.current()->device) : QString();
    }
    return QMenu::tr("%1 (%2 of %3 layers) + CPU (%4)")
        .arg(shortDeviceName(places.back().device), countText(places.back().count()),
             countText(places.back().layers.end), countText(places.front().count()));
}

QString briefDeviceCaption(const ModelOpener& opener) {
    const std::vector<LayerPlace>& places = opener.places();
    return places.size() < 2 ? deviceCaption(opener)
                             : QMenu::tr("GPU (%1) + CPU (%2)")
                                   .arg(countText(places.back().count()), countText(places.front().count()));
}

QString deviceDetails(const ModelOpener& opener) {
    QStringList lines;
    for (const LayerPlace& place : opener.places()) {
        lines << QMenu::tr("Layers %1 to %2 on %3")
                     .arg(countText(place.layers.begin), countText(place.layers.end - 1),
                          fullDeviceName(place.device));
    }
    return lines.join('\n');
}

void fillDeviceMenu(QMenu& menu, ModelOpener& opener) {
    // `vulkan` stands for whichever device it found.
    const std::string& asked = opener.options().device;
    const std::string chosen = asked == "vulkan" && opener.current() ? opener.current()->device.id : asked;
    const auto addDevice = [&](const QString& caption, const std::string& id) {
        addChoice(menu, caption, chosen == id, [&opener, id] {
            opener.change([&id](SessionOptions& options) {
                options.device = id;
                options.gpuLayers.reset();
            });
        });
    };
    addDevice(QMenu::tr("The best available"), "auto");
    menu.addSeparator();
    for (const DeviceInfo& device : opener.devices()) {
        addDevice(fullDeviceName(device) + " · " + bytesText(device.memoryBytes), device.id);
    }
    if (opener.current() && usesVulkan(opener)) {
        menu.addSeparator();
        addChoice(menu, QMenu::tr("As many layers on the GPU as fit"), !opener.options().gpuLayers,
                  [&opener] { opener.change([](SessionOptions& options) { options.gpuLayers.reset(); }); });
        auto* control = new QWidgetAction(&menu);
        control->setDefaultWidget(gpuLayersControl(menu, opener));
        menu.addAction(control);
    }
}

} // namespace lamella
