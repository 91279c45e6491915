// Where each library wants its resources. Plain Vulkan and the engine share the last form.
// A shader's textures lie in one set, TEXTURE_SET, before that set's block, so that their bindings are SDL's slots too.
#if defined(SDL3)

#if defined(FENCELINE_VERTEX)
#define PUSHED(slot) layout(set = 1, binding = slot) uniform
#elif defined(FENCELINE_FRAGMENT)
#define PUSHED(slot) layout(set = 3, binding = slot) uniform
#else
#define PUSHED(slot) layout(set = 2, binding = slot) uniform
#endif
#define CONSTANTS PUSHED(0)
#define VIEW_BLOCK(at) PUSHED(1)
#define MATERIAL_BLOCK(at) PUSHED(2)
#define DRAW_BLOCK PUSHED(2)  // no shader has both
#define STORAGE layout(set = 1, binding = 0) buffer
#define SAMPLED(at) layout(set = 2, binding = at) uniform

#else

#define CONSTANTS layout(push_constant) uniform
#define VIEW_BLOCK(at) layout(set = 0, binding = at) uniform
#define MATERIAL_BLOCK(at) layout(set = 1, binding = at) uniform
#define DRAW_BLOCK layout(set = 2, binding = 0) uniform
#define STORAGE layout(set = 0, binding = 0) buffer
#define SAMPLED(at) layout(set = TEXTURE_SET, binding = at) uniform

#endif

// WebGPU has no combined samplers.
#if defined(WGPU) && defined(TEXTURE_SET)
SAMPLED(16) sampler filtering;
#define TEXTURE(at) SAMPLED(at) texture2D
#define SHADOW_MAP(at) SAMPLED(at) texture2D
#define SHADOW_SAMPLER SAMPLED(17) samplerShadow comparing;
#define FILTERED(name) sampler2D(name, filtering)
#define COMPARED(name) sampler2DShadow(name, comparing)
#else
#define TEXTURE(at) SAMPLED(at) sampler2D
#define SHADOW_MAP(at) SAMPLED(at) sampler2DShadow
#define SHADOW_SAMPLER
#define FILTERED(name) name
#define COMPARED(name) name
#endif
