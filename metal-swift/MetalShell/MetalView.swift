import AppKit
import QuartzCore

/// Owns the layer, keeps the engine told of its size in pixels, and forwards frames and input.
/// The engine retains the layer from `start` until `engine_shutdown`, and sets its device, format and drawable size.
final class MetalView: NSView {
    private let metalLayer = CAMetalLayer()
    private var link: CADisplayLink?
    private var lastTimestamp: CFTimeInterval?

    override var isFlipped: Bool { return true }
    override var acceptsFirstResponder: Bool { return true }

    override func makeBackingLayer() -> CALayer {
        return metalLayer
    }

    /// Returns false if the program did not start.
    func start() -> Bool {
        wantsLayer = true
        metalLayer.colorspace = CGColorSpace(name: CGColorSpace.sRGB)
        guard engine_attach_layer(Unmanaged.passUnretained(metalLayer).toOpaque()) else { return false }
        sendSize()
        registerForDraggedTypes([.fileURL])
        addTrackingArea(
            NSTrackingArea(rect: .zero, options: [.mouseMoved, .activeInKeyWindow, .inVisibleRect], owner: self))

        let link = displayLink(target: self, selector: #selector(step(_:)))
        link.add(to: .main, forMode: .common)  // so that it also fires during a resize
        self.link = link
        return true
    }

    func stop() {
        link?.invalidate()
        link = nil
    }

    @objc private func step(_ link: CADisplayLink) {
        let elapsed = link.timestamp - (lastTimestamp ?? link.timestamp)
        lastTimestamp = link.timestamp
        if !engine_frame(elapsed) {
            NSApp.terminate(nil)
        }
    }

    // MARK: Size

    override func setFrameSize(_ newSize: NSSize) {
        super.setFrameSize(newSize)
        sendSize()
    }

    override func viewDidChangeBackingProperties() {
        super.viewDidChangeBackingProperties()
        sendSize()
    }

    private func sendSize() {
        let scale = window?.backingScaleFactor ?? 1
        metalLayer.contentsScale = scale
        engine_resize(
            UInt32((bounds.width * scale).rounded()), UInt32((bounds.height * scale).rounded()), Double(scale))
    }

    // MARK: Input

    override func mouseMoved(with event: NSEvent) { sendPosition(event) }
    override func mouseDragged(with event: NSEvent) { sendPosition(event) }
    override func rightMouseDragged(with event: NSEvent) { sendPosition(event) }
    override func otherMouseDragged(with event: NSEvent) { sendPosition(event) }

    override func mouseDown(with event: NSEvent) { sendButton(event, down: true) }
    override func rightMouseDown(with event: NSEvent) { sendButton(event, down: true) }
    override func otherMouseDown(with event: NSEvent) { sendButton(event, down: true) }
    override func mouseUp(with event: NSEvent) { sendButton(event, down: false) }
    override func rightMouseUp(with event: NSEvent) { sendButton(event, down: false) }
    override func otherMouseUp(with event: NSEvent) { sendButton(event, down: false) }

    override func scrollWheel(with event: NSEvent) {
        // A trackpad reports points, and a wheel steps.
        engine_scroll(Double(event.scrollingDeltaY) / (event.hasPreciseScrollingDeltas ? 10 : 1))
    }

    override func keyDown(with event: NSEvent) {
        for scalar in (event.characters ?? "").unicodeScalars {
            engine_key(scalar.value)
        }
    }

    override func draggingEntered(_ sender: NSDraggingInfo) -> NSDragOperation {
        return .copy
    }

    override func performDragOperation(_ sender: NSDraggingInfo) -> Bool {
        guard let path = NSURL(from: sender.draggingPasteboard)?.path else { return false }
        engine_open_file(path)
        return true
    }

    private func sendPosition(_ event: NSEvent) {
        let point = convert(event.locationInWindow, from: nil)
        engine_pointer_moved(Double(point.x * metalLayer.contentsScale), Double(point.y * metalLayer.contentsScale))
    }

    private func sendButton(_ event: NSEvent, down: Bool) {
        sendPosition(event)
        engine_pointer_button(Int32(event.buttonNumber), down, event.modifierFlags.contains(.shift))
    }
}
