#include "gltf/compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "support/text.hpp"

namespace viewer::gltf {

namespace {

// meshoptimizer asserts what it expects of counts and strides, so each is checked here first.

void apply_filter(const Json& filter, const Blob& bytes, std::size_t count, std::size_t stride) {
  const std::string_view name = filter.text("NONE");
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (name == "COLOR" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterColor(bytes.data(), count, stride);
  } else if (name == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (name == "EXPONENTIAL") {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (name != "NONE") {
    filter.reject("cannot be ", printable(name), " with a stride of ", stride);
  }
}

std::optional<Component> component_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return Component::int8;
    case draco::DT_UINT8: return Component::uint8;
    case draco::DT_INT16: return Component::int16;
    case draco::DT_UINT16: return Component::uint16;
    case draco::DT_UINT32: return Component::uint32;
    case draco::DT_FLOAT32: return Component::float32;
    default: return {};
  }
}

}  // namespace

Blob decode_meshopt(const Json& meshopt, const Blob& compressed) {
  const std::size_t count = meshopt["count"].integer();
  const std::size_t stride = meshopt["byteStride"].integer();
  const std::string_view mode = meshopt["mode"].text();
  const bool attributes = mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0;
  const bool indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
  if (!attributes && !indices) {
    meshopt.reject("cannot have the mode ", printable(mode), " with ", count, " elements of ", stride, " bytes");
  }
  using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const Decode decode = attributes          ? Decode{meshopt_decodeVertexBuffer}
                        : mode == "INDICES" ? Decode{meshopt_decodeIndexSequence}
                                            : Decode{meshopt_decodeIndexBuffer};
  Blob bytes(count * stride);
  if (decode(bytes.data(), count, stride, compressed.data(), compressed.size()) != 0) meshopt.reject("is damaged");
  if (attributes) apply_filter(meshopt["filter"], bytes, count, stride);
  return bytes;
}

DracoMesh::DracoMesh(const Json& extension, const Blob& compressed) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(compressed.data()), compressed.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) extension.reject("is damaged: ", decoded.status().error_msg_string());
  mesh_ = std::move(decoded).value();
}

void DracoMesh::fill(Accessor& accessor, const Json& id) const {
  const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(id.index(UINT32_MAX));
  const std::optional<Component> component = attribute ? component_of(attribute->data_type()) : std::nullopt;
  if (!component || attribute->num_components() != accessor.width) {
    id.reject("names no Draco attribute that fits its accessor");
  }
  // Encoders split and merge vertices, and not all of them correct the accessor's count afterwards.
  if (mesh_->num_points() / 4 > accessor.count) id.reject("has far more elements than its accessor's count");
  accessor.count = mesh_->num_points();
  accessor.component = *component;
  accessor.stride = accessor.element_bytes();
  accessor.bytes = Blob(accessor.count * accessor.stride);
  for (std::uint32_t point = 0; point < accessor.count; ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
    if (value.value() >= attribute->size()) id.reject("names a damaged Draco attribute");
    std::memcpy(accessor.bytes->data() + point * accessor.stride, attribute->GetAddress(value), accessor.stride);
  }
}

std::vector<std::uint32_t> DracoMesh::indices() const {
  std::vector<std::uint32_t> indices;
  indices.reserve(std::size_t{3} * mesh_->num_faces());
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh_->face(face)) indices.push_back(corner.value());
  }
  return indices;
}

}  // namespace viewer::gltf
