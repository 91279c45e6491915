#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <png.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include "model.hpp"
#include "support/failure.hpp"

namespace viewer::testing {

Octets flat(std::size_t count, std::uint32_t color) {
  Octets texels(count * 4);
  for (std::size_t index = 0; index < texels.size(); ++index) texels[index] = color >> (24 - index % 4 * 8);
  return texels;
}

std::string png(std::uint32_t width, std::uint32_t height, const Octets& rgba) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  png_image_write_to_memory(&image, file.data(), &size, 0, rgba.data(), 0, nullptr);
  return file.substr(0, size);
}

std::string jpeg(int width, int height, const Octets& rgba) {
  tjhandle encoder = tj3Init(TJINIT_COMPRESS);
  tj3Set(encoder, TJPARAM_QUALITY, 95);
  tj3Set(encoder, TJPARAM_SUBSAMP, TJSAMP_444);
  unsigned char* bytes = nullptr;
  std::size_t size = 0;
  tj3Compress8(encoder, rgba.data(), width, 0, height, TJPF_RGBA, &bytes, &size);
  std::string file(bytes, bytes + size);
  tj3Free(bytes);
  tj3Destroy(encoder);
  return file;
}

std::string webp(int width, int height, const Octets& rgba) {
  std::uint8_t* bytes = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(rgba.data(), width, height, width * 4, &bytes);
  std::string file(bytes, bytes + size);
  WebPFree(bytes);
  return file;
}

namespace {

const Floats corners{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
const std::vector<unsigned> triangles{0, 1, 2, 0, 2, 3};

}  // namespace

Model meshopt_square() {
  Model model = Model::square();
  const auto compress = [&](int view, const Octets& bytes, const std::string& fields) {
    const std::size_t offset = model.buffer().size();
    model.view(bytes);
    model.set(join("/bufferViews/", view, "/buffer"), 1);  // a fallback that has no bytes
    model.set(join("/bufferViews/", view, "/extensions/EXT_meshopt_compression"),
              join(R"({"buffer": 0, "byteOffset": )", offset, R"(, "byteLength": )", bytes.size(), ',', fields, '}'));
  };
  Floats filtered(corners.size());
  meshopt_encodeFilterExp(filtered.data(), 4, 12, 15, corners.data(), meshopt_EncodeExpSeparate);
  Octets bytes(1000);
  bytes.resize(meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), filtered.data(), 4, 12));
  compress(0, bytes, R"("mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12)");
  bytes.resize(1000);
  bytes.resize(meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), triangles.data(), triangles.size()));
  compress(1, bytes, R"("mode": "TRIANGLES", "count": 6, "byteStride": 2)");
  return model.set("/buffers/1", R"({"byteLength": 60})").set("/extensionsRequired", R"(["EXT_meshopt_compression"])");
}

Model draco_square() {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (std::uint32_t face = 0; face < 2; ++face) {
    const auto corner = [&](std::size_t index) { return &corners[std::size_t{3} * triangles[face * 3 + index]]; };
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(face), corner(0), corner(1), corner(2));
  }
  draco::EncoderBuffer encoded;
  if (!draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok()) fail("Draco could not encode");

  Model model;
  model.view(fenceline::Bytes(encoded.data(), encoded.size()));
  return model
      .set("/accessors", R"([{"componentType": 5126, "type": "VEC3", "count": 4},
                             {"componentType": 5123, "type": "SCALAR", "count": 6}])")
      .set("primitive", R"({"attributes": {"POSITION": 0}, "indices": 1, "extensions":
                            {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}})")
      .set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
}

}  // namespace viewer::testing
