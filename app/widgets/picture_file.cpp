#include "widgets/picture_file.h"

#include "base/error.h"
#include "base/whole_file.h"
#include "base/wording.h"
#include "shell/theme.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QScopedValueRollback>
#include <QSvgGenerator>
#include <QWidget>

#include <ostream>

namespace lamella {
namespace {

bool takingPicture = false;

void drawWidgetOn(QPaintDevice& device, QWidget& widget) {
    const QScopedValueRollback taking(takingPicture, true);
    QPainter painter(&device);
    painter.fillRect(widget.rect(), theme().window);
    widget.render(&painter, {}, {}, QWidget::DrawChildren);
}

void writePictureBytes(const QString& path, const QByteArray& bytes) {
    writeWholeFile(path.toStdString(),
                   [&](std::ostream& stream) { stream.write(bytes.data(), bytes.size()); });
}

} // namespace

std::function<void()> takePicture(QWidget& widget, const QString& path) {
    const QString format = QFileInfo(path).suffix().toLower();
    if (format == "svg") {
        QBuffer buffer;
        QSvgGenerator generator;
        generator.setOutputDevice(&buffer);
        generator.setSize(widget.size());
        generator.setViewBox(widget.rect());
        generator.setResolution(widget.logicalDpiX());
        generator.setTitle("Lamella");
        drawWidgetOn(generator, widget);
        return [path, bytes = buffer.data()] { writePictureBytes(path, bytes); };
    }
    if (format != "png") {
        throw Error(path.toStdString(), Core::tr("does not name a format for a picture."),
                    Core::tr("End its name with .png or .svg."));
    }
    constexpr int scale = 2;
    QImage image(widget.size() * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    drawWidgetOn(image, widget);
    return [path, image] {
        QBuffer buffer;
        image.save(&buffer, "PNG");
        writePictureBytes(path, buffer.data());
    };
}

bool isTakingPicture() {
    return takingPicture;
}

} // namespace lamella
